import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { control, ControlError, token, TOKEN_NEEDED } from '../data/control.js';
import { Field, Form, type Values } from '../parts/form.js';
import { Card } from '../parts/layout.js';
import { Brand } from './frame.js';

/** Shows its children until the server asks for its control token, and again once that has been given. */
export function TokenGate({ children }: { children: ComponentChildren }): VNode {
  const [locked, setLocked] = useState(false);
  const gate = useRef<HTMLElement>(null);
  useEffect(() => addEventListener(TOKEN_NEEDED, () => setLocked(true)), []);
  useEffect(() => gate.current?.querySelector('input')?.focus(), [locked]);

  const unlock = async ({ text }: Values): Promise<string> => {
    token.set(text('token') ?? '');
    await control('GET /sandboxes').catch((error: unknown) => {
      throw error instanceof ControlError && error.status === 401
        ? new Error('That is not the token.')
        : error;
    });
    setLocked(false);
    return '';
  };

  if (!locked) return <>{children}</>;
  return (
    <main class="gate" ref={gate}>
      <Brand />
      <Card title="This emulator needs its control token">
        <Form submit="Unlock" onSubmit={unlock}>
          <p class="faint">
            It is the value of <code>--control-token</code>, and is kept until you close this tab.
          </p>
          <Field label="Control token" name="token" type="password" pattern="\s*[!-~]+\s*" required />
        </Form>
      </Card>
    </main>
  );
}
