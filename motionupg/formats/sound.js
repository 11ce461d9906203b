// A player's sound. Browsers refuse sound before a click, so the motion starts without it and a button offers it.

class Sound {
  static all = [];

  constructor(mp3, button, onUnmute) {
    this.audio = Object.assign(new Audio(URL.createObjectURL(new Blob([mp3], { type: "audio/mpeg" }))), { loop: true });
    this.button = Object.assign(button, { hidden: false, onclick: () => this.toggle() });
    this.onUnmute = onUnmute;
    this.audio.onerror = () => {
      this.mute(true);
      Object.assign(button, { disabled: true, textContent: "No sound", title: "This browser cannot play the sound." });
    };
    this.mute(true);
    Sound.all.push(this);
  }

  // Only one player of a page is heard at a time.
  mute(muted) {
    if (!muted) Sound.all.forEach((other) => other.mute(true));
    if (this.button.disabled) return;
    this.muted = muted;
    this.button.textContent = muted ? "Unmute" : "Mute";
    this.button.classList.toggle("muted", muted);
    if (muted) this.stop();
  }

  toggle() {
    this.chosen = true;
    this.mute(!this.muted);
    if (!this.muted) this.onUnmute();
  }

  // Turns the sound on, unless the viewer turned it off. If the browser refuses, `follow` mutes it again.
  invite() {
    if (!this.chosen) this.mute(false);
  }

  stop() {
    this.audio.pause();
  }

  // Starts the sound at `seconds` if it is not playing. Returns the time that is being heard, or null if muted.
  follow(seconds, speed) {
    const { audio } = this;
    if (this.muted) return null;
    if (audio.playbackRate !== speed) audio.playbackRate = speed;
    if (!audio.paused) return audio.currentTime;
    audio.currentTime = seconds;
    // A pause that comes before the sound has started also rejects this promise.
    audio.play().catch((error) => error.name === "AbortError" || this.mute(true));
    return seconds;
  }
}
