const form = document.querySelector("form");
form.onsubmit = (event) => event.preventDefault();
form.oninput = () => {
  const verdicts = [...form.querySelectorAll(":checked")].map((box) => box.value);
  const words = form.querySelector("[type=search]").value.toLowerCase().split(/\s+/);
  for (const card of document.querySelectorAll("article")) {
    const text = card.textContent.toLowerCase();
    card.hidden = !verdicts.includes(card.className) || !words.every((word) => text.includes(word));
  }
};
