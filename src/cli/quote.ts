const PLAIN = /^[\w@%+=:,./-]+$/;

/** Quotes text so that a POSIX shell reads it as one word, unchanged. */
export function shellQuote(text: string): string {
  return PLAIN.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Quotes only where it must, because `docker run --env-file` keeps quotes as part of the value. */
export function dotenvQuote(text: string): string {
  if (text === '' || PLAIN.test(text)) return text;
  return /['\n\r]/.test(text) ? JSON.stringify(text).replaceAll('$', '\\$') : `'${text}'`;
}
