import { createTheme, type CSSVariablesResolver } from '@mantine/core';

export const theme = createTheme({
  fontFamily: "'Inter Variable', system-ui, sans-serif",
  primaryColor: 'indigo',
  primaryShade: 8,
  defaultRadius: 'md',
  cursorType: 'pointer',
  respectReducedMotion: true,
  headings: { fontWeight: '650' },
  components: {
    Badge: {
      defaultProps: { variant: 'light', radius: 'sm' },
      styles: { root: { textTransform: 'none', fontWeight: 600, letterSpacing: 0, flexShrink: 0 } },
    },
    Tooltip: { defaultProps: { openDelay: 300, events: { hover: true, focus: true, touch: false } } },
    Menu: { defaultProps: { shadow: 'md', position: 'bottom-end', withInitialFocusPlaceholder: false } },
    Modal: { defaultProps: { overlayProps: { backgroundOpacity: 0.4 } }, styles: { title: { fontWeight: 650 } } },
  },
});

const TINTS = ['gray', 'indigo', 'blue', 'teal', 'green', 'yellow', 'orange', 'red', 'grape'];

/** Mantine's own dark tints are louder than the text on them. */
function darkTint(color: string) {
  const tint = (percent: number) => `color-mix(in srgb, var(--mantine-color-${color}-6) ${percent}%, #242424)`;
  return [
    [`--mantine-color-${color}-light`, tint(18)],
    [`--mantine-color-${color}-light-hover`, tint(26)],
    [`--mantine-color-${color}-light-color`, `var(--mantine-color-${color}-2)`],
  ] as const;
}

/** Mantine's own muted, green, orange and red texts fall short of WCAG AA contrast. */
export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    '--app-surface': '#f8f9fb',
    '--mantine-color-dimmed': '#5c636b',
    '--mantine-color-placeholder': '#6c737b',
    '--mantine-color-error': '#c22525',
    '--mantine-color-red-text': '#c22525',
    '--mantine-color-red-filled': '#c92a2a',
    '--mantine-color-red-light-color': '#a61e1e',
    '--mantine-color-green-text': '#1d6f2f',
    '--mantine-color-green-light-color': '#1a632a',
    '--mantine-color-orange-text': '#a63a08',
    '--mantine-color-orange-light-color': '#963407',
    '--mantine-color-yellow-light-color': '#7a4a00',
    '--mantine-color-teal-light-color': '#06664a',
    '--mantine-color-blue-light-color': '#155795',
  },
  dark: {
    ...Object.fromEntries(TINTS.flatMap(darkTint)),
    '--app-surface': '#1c1c1e',
    '--mantine-color-dimmed': '#a6a8ad',
    '--mantine-color-placeholder': '#9a9ca1',
    '--mantine-color-error': '#ff8787',
    '--mantine-color-red-filled': '#c92a2a',
    '--mantine-color-anchor': '#91a7ff',
  },
});
