import { Command, Option } from 'commander';
import { PACES, type ClockState } from '../contract/clock.js';
import { controlCommand, printResult, sandboxOf, type ControlFlags } from './control.js';
import { durationArgument, numberArgument } from './options.js';

export function clockCommand(): Command {
  return new Command('clock')
    .description('read, set or advance the clock of a running emulator')
    .addCommand(
      controlCommand('show', 'print the time and the pace').action(async (flags: ControlFlags) =>
        show(flags, await sandboxOf(flags).clock.get()),
      ),
      { isDefault: true },
    )
    .addCommand(
      controlCommand('advance', 'move the clock forward, and run everything that comes due')
        .argument('<duration>', 'such as 90, 90s, 5m or 1h30m', durationArgument)
        .action(async (seconds: number, flags: ControlFlags) =>
          show(flags, await sandboxOf(flags).clock.advance(seconds)),
        ),
    )
    .addCommand(
      controlCommand('set', 'change any of the pace, the speed and the time')
        .addOption(new Option('--pace <pace>', 'how simulated time passes').choices(PACES))
        .option(
          '--speed <factor>',
          'how much faster than the wall the realistic pace runs',
          numberArgument('a number above 0', (value) => value > 0),
        )
        .option('--now <time>', 'an RFC 3339 time, such as 2026-03-01T09:00:00Z')
        .action(set),
    );
}

async function set({ pace, speed, now, ...flags }: ControlFlags & Partial<ClockState>): Promise<void> {
  if ((pace ?? speed ?? now) === undefined) throw new Error('Give --pace, --speed or --now.');
  show(flags, await sandboxOf(flags).clock.set({ pace, speed, now }));
}

function show(flags: ControlFlags, clock: ClockState): void {
  printResult(
    flags,
    clock,
    `${clock.now} (${clock.pace}${clock.pace === 'realistic' ? `, speed ${clock.speed}` : ''})`,
  );
}
