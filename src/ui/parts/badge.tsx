import type { ComponentChildren, VNode } from 'preact';
import { isFailedCall, type RecordedRequest } from '../../contract/history.js';
import { Icon } from './icon.js';

export type Tone = 'ready' | 'pending' | 'failed' | 'injected' | 'note';

/** Each tone has a sign of its own as well as a colour. */
export function Badge({ tone, children = tone }: { tone: Tone; children?: ComponentChildren }): VNode {
  return (
    <span class={`badge ${tone}`}>
      {tone !== 'note' && <Icon name={tone} />}
      {children}
    </span>
  );
}

export function StatusCode({ call }: { call: RecordedRequest }): VNode {
  return <span class={`code ${isFailedCall(call) ? 'failed' : 'ready'}`}>{call.status || 'none'}</span>;
}

export function FaultBadge({ call: { fault, effect } }: { call: RecordedRequest }): VNode | null {
  if (fault === undefined) return null;
  return (
    <Badge tone="injected">
      {fault}: {effect}
    </Badge>
  );
}
