import type { VNode } from 'preact';
import { PACES } from '../../contract/clock.js';
import { plural } from '../data/format.js';
import { useChange, useStatus } from '../data/sandbox.js';
import { Choice, Form, NumberField, type Values } from '../parts/form.js';

export function PaceForm(): VNode {
  const { pace, speed } = useStatus().clock;
  const change = useChange();
  const set = async ({ text, number }: Values): Promise<string> => {
    await change('PUT /clock', { pace: text('pace'), speed: number('speed') });
    return 'The pace is set.';
  };
  return (
    <Form submit="Set pace" onSubmit={set}>
      <div class="fields" key={`${pace} ${speed}`}>
        <Choice label="Pace" name="pace" choices={[pace, ...PACES.filter((other) => other !== pace)]} />
        <NumberField label="Speed, when realistic" name="speed" defaultValue={String(speed)} />
      </div>
    </Form>
  );
}

export function AdvanceForm(): VNode {
  const change = useChange();
  const advance = async ({ number }: Values): Promise<string> => {
    const seconds = number('seconds') ?? 0;
    await change('POST /clock/advance', { seconds });
    return `The clock has moved ${plural(seconds, 'second')}.`;
  };
  return (
    <Form submit="Advance" onSubmit={advance}>
      <NumberField label="Seconds" name="seconds" defaultValue="30" required />
    </Form>
  );
}
