import { readFileSync } from 'node:fs';
import { messageOf } from './text.js';

const ENCODINGS: Readonly<Record<string, string>> = { fffe: 'utf-16le', feff: 'utf-16be' };

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8 text. Save it as UTF-8',
};

/** Reads UTF-8, or the UTF-16 with a byte order mark that Windows PowerShell's `>` writes. 0 is standard input. */
export function readTextFile(file: string | 0): string {
  try {
    const bytes = readFileSync(file);
    const text = new TextDecoder(ENCODINGS[bytes.toString('hex', 0, 2)], { fatal: true }).decode(bytes);
    if (text.includes('\0')) throw new Error(REASONS.ERR_ENCODING_INVALID_ENCODED_DATA);
    return text;
  } catch (error) {
    const reason = REASONS[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw new Error(`Cannot read ${file || 'standard input'}: ${reason}.`, { cause: error });
  }
}

export function readJsonFile(file: string | 0): unknown {
  const text = readTextFile(file);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`${file || 'Standard input'} is not valid JSON: ${messageOf(error)}`, { cause: error });
  }
}
