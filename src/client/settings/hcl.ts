export interface HclBody {
  readonly [name: string]: string | HclBody;
}

/** Writes a block. A string is an argument, and an object a nested block. */
export function hclBlock(header: string, body: HclBody): string {
  const lines = Object.entries(body).flatMap(([name, value]) =>
    typeof value === 'string' ? [`${name} = ${hclString(value)}`] : hclBlock(name, value).split('\n'),
  );
  return [`${header} {`, ...lines.map((line) => `  ${line}`), '}'].join('\n');
}

/** Quotes text so that HCL reads no template in it. */
function hclString(text: string): string {
  const escape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const escaped = text.replace(/["\\]/g, '\\$&').replace(/\p{Cc}/gu, escape);
  return `"${escaped.replace(/([$%])\{/g, '$1$1{')}"`;
}
