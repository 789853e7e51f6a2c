import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Icon } from '../parts/icon.js';

const KEY = 'dryfleet-theme';
const THEMES = ['system', 'light', 'dark'];

export function restoreTheme(): void {
  document.documentElement.dataset.theme = localStorage.getItem(KEY) ?? 'system';
}

export function ThemeButton(): VNode {
  const [theme, setTheme] = useState(document.documentElement.dataset.theme ?? '');
  const next = (): void => {
    const chosen = THEMES[(THEMES.indexOf(theme) + 1) % THEMES.length] as string;
    localStorage.setItem(KEY, chosen);
    restoreTheme();
    setTheme(chosen);
  };
  return (
    <button class="nav-item" onClick={next}>
      <Icon name="theme" />
      Theme: {theme}
    </button>
  );
}
