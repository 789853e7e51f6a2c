import { Command } from 'commander';
import { messageOf } from '../util/text.js';
import { VERSION } from '../util/version.js';
import { clockCommand } from './clock.js';
import { envCommand } from './env.js';
import { execCommand } from './exec.js';
import { exploreCommand } from './explore.js';
import { faultCommand } from './fault.js';
import { notify } from './output.js';
import { requestsCommand } from './requests.js';
import { resetCommand } from './reset.js';
import { scenarioCommand } from './scenario.js';
import { serveCommand } from './serve.js';
import { stateCommand } from './state.js';

const program = new Command('dryfleet')
  .description('A local emulator of cloud control planes, with async operations and failures on demand')
  .version(VERSION)
  .enablePositionalOptions()
  .addCommand(serveCommand())
  .addCommand(execCommand())
  .addCommand(envCommand())
  .addCommand(exploreCommand())
  .addCommand(faultCommand())
  .addCommand(clockCommand())
  .addCommand(stateCommand())
  .addCommand(resetCommand())
  .addCommand(requestsCommand())
  .addCommand(scenarioCommand());

// A reader that stops early, such as `head`, is no error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

program.parseAsync().catch((error: unknown) => {
  notify(messageOf(error));
  process.exitCode = 1;
});
