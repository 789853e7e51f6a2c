import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { elementOf, typeText, type ApiDocument, type Schema } from './openapi.js';

interface MemberProps {
  name: string;
  schema: Schema;
  document: ApiDocument;
  note?: string;
  startsOpen?: boolean;
}

/** One field. Its own fields are drawn only when it is opened, since schemas may contain themselves. */
export function Member({ name, schema, document, note, startsOpen = false }: MemberProps): VNode {
  const [open, setOpen] = useState(startsOpen);
  const element = elementOf(schema, document);
  const members = membersOf(element);
  const notes = [note, schema.readOnly && 'output only', element.enum?.map(String).join(' | ')];
  const line = (
    <>
      <code>{name}</code> <span class="type">{typeText(schema)}</span>{' '}
      <span class="faint">{notes.filter(Boolean).join(' · ')}</span>
    </>
  );
  if (members.length === 0) return <div class="member">{line}</div>;
  return (
    <details class="member" open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{line}</summary>
      {open &&
        members.map(([name, member]) => (
          <Member
            key={name}
            name={name}
            schema={member}
            document={document}
            note={element.required?.includes(name) ? 'required' : member.description}
          />
        ))}
    </details>
  );
}

/** The fields of an object, or the alternatives of a union, each named by its `type` if it has a fixed one. */
function membersOf({ properties = {}, oneOf, anyOf }: Schema): [string, Schema][] {
  const alternatives = (oneOf ?? anyOf ?? []).map((schema, index): [string, Schema] => [
    schema.properties?.type?.enum?.map(String).join() ?? `option ${index + 1}`,
    schema,
  ]);
  return [...Object.entries(properties), ...alternatives];
}
