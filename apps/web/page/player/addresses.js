// What the page and the worker both need to know of addresses.

/** How much of an answer shows whether it is a web page. */
export const HEAD_BYTES = 256;

/** The last part of an address, as a file's name. */
export function nameAt(address) {
  const name = new URL(address).pathname.split("/").pop();
  try {
    return decodeURIComponent(name).replaceAll("/", "_");
  } catch {
    return name;
  }
}

/** Some servers answer every address with their home page. */
export const isStandIn = (address, head) =>
  /^\s*<(!doctype html|html|head|!--)/i.test(head) && !/\.(s?html?|php\d?|aspx?|cgi|cfm|jsp)$/i.test(nameAt(address));

export const STAND_IN = "the server answered with a web page in its place";
export const UNREACHABLE = "the server cannot be reached, or does not allow this page to read it";
export const answered = (status) => `the server answered ${status}`;
