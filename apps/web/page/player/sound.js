const SAMPLE_RATE = 44_100;
/** How far ahead of the device sound is queued after a gap, and the most that may pile up, in samples. */
const LEAD = 0.06 * SAMPLE_RATE;
const MOST_QUEUED = 0.3 * SAMPLE_RATE;

/** Plays each tick's samples right after the last one's. */
export class Sound {
  #context;
  #gain;
  #volume = 1;
  #nextSample = 0;

  /** Browsers allow sound only once the user has touched the page. */
  wake() {
    if (navigator.userActivation?.hasBeenActive === false) return;
    if (!this.#context) {
      this.#context = new AudioContext({ sampleRate: SAMPLE_RATE });
      this.#gain = new GainNode(this.#context);
      this.#gain.connect(this.#context.destination);
      this.volume = this.#volume;
    }
    if (this.#context.state !== "running") this.#context.resume().catch(() => {});
  }

  set volume(volume) {
    this.#volume = volume;
    if (this.#gain) this.#gain.gain.value = volume * volume;
  }

  play(samples) {
    if (this.#context?.state !== "running" || samples.length === 0) return;
    const now = Math.ceil(this.#context.currentTime * SAMPLE_RATE);
    if (this.#nextSample < now) this.#nextSample = now + LEAD;
    if (this.#nextSample > now + MOST_QUEUED) return;
    const buffer = this.#context.createBuffer(2, samples.length / 2, SAMPLE_RATE);
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let index = 0; index < channel.length; index++) channel[index] = samples[2 * index + side] / 32768;
    }
    const source = new AudioBufferSourceNode(this.#context, { buffer });
    source.connect(this.#gain);
    source.start(this.#nextSample / SAMPLE_RATE);
    this.#nextSample += buffer.length;
  }

  close() {
    this.#context?.close();
    this.#context = this.#gain = undefined;
    this.#nextSample = 0;
  }
}
