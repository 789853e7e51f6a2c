import { render } from 'preact';
import { ApiBrowser } from './docs/api-browser.js';
import { Dashboard } from './shell/dashboard.js';
import { TokenGate } from './shell/token-gate.js';
import { restoreTheme } from './shell/theme.js';
import './styles/base.css';
import './styles/shell.css';
import './styles/parts.css';
import './styles/views.css';
import './styles/resources.css';
import './styles/docs.css';

const Page = /\/docs\/?$/.test(location.pathname) ? ApiBrowser : Dashboard;

restoreTheme();
render(
  <TokenGate>
    <Page />
  </TokenGate>,
  document.getElementById('app') as HTMLElement,
);
