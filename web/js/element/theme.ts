// Most docs tools set `color-scheme`, which the element inherits. Others only mark <html> or <body>.

const DARK =
  '.dark, .coal, .navy, .ayu, [data-theme=dark], [data-bs-theme=dark], [data-color-mode=dark], [data-md-color-scheme=slate]';
const LIGHT =
  '.light, .rust, [data-theme=light], [data-bs-theme=light], [data-color-mode=light], [data-md-color-scheme=default]';

/** Keeps the container in the host page's theme, unless `host` has one of its own. Gives the way to stop. */
export function followTheme(host: HTMLElement, container: HTMLElement): () => void {
  const roots = [document.documentElement, document.body];
  const isMarked = (marks: string): boolean => !host.hasAttribute('theme') && roots.some((root) => root.matches(marks));
  const apply = (): void => {
    container.style.colorScheme = isMarked(DARK) ? 'dark' : isMarked(LIGHT) ? 'light' : '';
  };
  const observer = new MutationObserver(apply);
  for (const element of [...roots, host]) observer.observe(element, { attributes: true });
  apply();
  return () => observer.disconnect();
}
