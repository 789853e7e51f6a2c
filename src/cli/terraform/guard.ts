import { messageOf } from '../../util/text.js';
import { notify } from '../output.js';
import type { Invocation } from './invocation.js';
import { unknownEntries, writeLedger } from './state-file.js';
import { locateState } from './workspace.js';

export interface StateGuard {
  /** Call once the command has ended, so that the next run knows the state that this one made. */
  recordEmulatedState(): void;
}

const DANGER = 'Against an emulator, a refresh would drop every real resource from that state.';
const OVERRIDE = 'If the state is not real, pass --allow-existing-state.';

/** Throws unless all the Terraform state that a command could touch was made under dryfleet. */
export function guardState(invocation: Invocation, allowExisting: boolean): StateGuard {
  const { remote, files } = locateState(invocation);
  const [backend] = remote;
  if (backend && !allowExisting) {
    throw new Error(
      `refusing to run: ${backend.origin} keeps Terraform state in the remote backend "${backend.type}".\n${DANGER}\n` +
        `Run in a copy of the folder without its backend block and its .terraform folder. ${OVERRIDE}`,
    );
  }

  const foreign = new Set<string>();
  for (const file of files) {
    const entries = unknownEntries(file);
    if (entries[0] && !allowExisting) {
      throw new Error(
        `refusing to run: ${file} holds Terraform state that was not made under dryfleet (${entries[0].address}).\n` +
          `${DANGER}\nRun in a copy of the folder without its state files. ${OVERRIDE}`,
      );
    }
    for (const { fingerprint } of entries) foreign.add(fingerprint);
  }

  return {
    recordEmulatedState() {
      try {
        // Located again, since the command may have made a workspace.
        for (const file of locateState(invocation).files) writeLedger(file, foreign);
      } catch (error) {
        notify(`cannot note which Terraform state was made under dryfleet: ${messageOf(error)}`);
      }
    },
  };
}
