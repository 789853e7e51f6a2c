/** Text in the form of a key or a certificate, which says that it is neither. Nothing here signs or encrypts. */
export function placeholderPem(label: string, id: string): string {
  const lines =
    Buffer.from(`A placeholder from dryfleet: ${id}`)
      .toString('base64')
      .match(/.{1,64}/g) ?? [];
  return [`-----BEGIN ${label}-----`, ...lines, `-----END ${label}-----`, ''].join('\n');
}
