import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { CONTROL_PREFIX } from '../../contract/protocol.js';
import type { ControlError } from '../data/control.js';
import { Icon } from '../parts/icon.js';
import { ThemeButton } from './theme.js';

interface FrameProps {
  page: 'dashboard' | 'docs';
  /** Differs from one view to the next. */
  view: string;
  nav?: ComponentChildren;
  bar?: ComponentChildren;
  error?: ControlError;
  children?: ComponentChildren;
}

/** The side bar and the main area, which both pages have. */
export function Frame({ page, view, nav, bar, error, children }: FrameProps): VNode {
  const main = useRef<HTMLElement>(null);
  const shown = useRef(view);
  useEffect(() => {
    if (shown.current === view) return;
    shown.current = view;
    scrollTo(0, 0);
    // The link that led here may be gone, and a keyboard would have to start again from the top.
    if (document.activeElement === document.body) main.current?.focus({ preventScroll: true });
  }, [view]);

  return (
    <div class="frame">
      <button class="skip" onClick={() => main.current?.focus()}>
        Skip to content
      </button>
      <aside class="side">
        <Brand />
        <nav aria-label="Views">{nav}</nav>
        <footer>
          <a class="nav-item" href={`${CONTROL_PREFIX}/${page === 'docs' ? 'ui' : 'docs'}`}>
            <Icon name={page === 'docs' ? 'overview' : 'docs'} />
            {page === 'docs' ? 'Dashboard' : 'API reference'}
          </a>
          <ThemeButton />
        </footer>
      </aside>
      <div class="body">
        {bar}
        <main ref={main} tabIndex={-1}>
          {error && (
            <p class="callout failed" role="alert">
              {error.message} {error.status === 0 && 'This page catches up when it is back.'}
            </p>
          )}
          {children}
        </main>
      </div>
    </div>
  );
}

export function Brand(): VNode {
  return (
    <div class="brand">
      <img src={`${CONTROL_PREFIX}/ui/logo.svg`} alt="" width={24} height={24} />
      dryfleet
    </div>
  );
}
