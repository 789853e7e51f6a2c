import { createHash } from 'node:crypto';
import { v4 } from 'uuid';

const LOWER_ALPHANUMERIC = 'abcdefghijklmnopqrstuvwxyz0123456789';

/** A stream of values that depends only on the key it was made from. */
export class Random {
  readonly #key: string;
  #blocks = 0;
  #block: Buffer = Buffer.alloc(0);
  #used = 0;

  constructor(...key: readonly (string | number)[]) {
    this.#key = key.join('\0');
  }

  /** A number from 0 up to, but not including, 1. */
  fraction(): number {
    if (this.#used === this.#block.length) {
      this.#block = createHash('sha512').update(`${this.#key}\0${this.#blocks++}`).digest();
      this.#used = 0;
    }
    const word = this.#block.readUInt32BE(this.#used);
    this.#used += 4;
    return word / 2 ** 32;
  }

  /** An integer from 0 up to, but not including, `bound`. */
  below(bound: number): number {
    return Math.floor(this.fraction() * bound);
  }

  text(length: number, alphabet: string = LOWER_ALPHANUMERIC): string {
    let text = '';
    while (text.length < length) text += alphabet.charAt(this.below(alphabet.length));
    return text;
  }

  hex(length: number): string {
    return this.text(length, '0123456789abcdef');
  }

  /** A decimal number of exactly this many digits. */
  digits(length: number): string {
    return this.text(1, '123456789') + this.text(length - 1, '0123456789');
  }

  uuid(): string {
    return v4({ random: Uint8Array.from({ length: 16 }, () => this.below(256)) });
  }
}
