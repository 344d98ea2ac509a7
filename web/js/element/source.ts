// Finding the SQL that an element is to run.

export interface Source {
  script: string;
  setups: string[];
  /** A link or its fragment, which stands in for the script. */
  link: string | null;
  step: string | null;
}

/** The text of a code block, without the buttons and line numbers that docs tools put around it. */
export function textOf(element: Element): string {
  const own = element.matches('pre') ? element : element.querySelector('pre, script[type="text/sql"]');
  const block = element.querySelector('pre > code') ?? own;
  if (!block) return element.childElementCount === 0 ? element.textContent : '';
  const copy = block.cloneNode(true) as Element;
  for (const extra of copy.querySelectorAll('button, .linenos, .lineno, .ln')) extra.remove();
  // Some highlighters end each line with <br>, and fill an empty line with a line break of its own as well.
  for (const br of copy.querySelectorAll('br')) br.replaceWith(br.parentElement?.textContent === '\n' ? '' : '\n');
  return copy.textContent;
}

export async function readSource(element: Element): Promise<Source> {
  const [src, setupSrc] = [element.getAttribute('src'), element.getAttribute('setup-src')];
  const [script, fetchedSetup] = await Promise.all([
    src ? fetchSql(src) : textOf(element),
    setupSrc && fetchSql(setupSrc),
  ]);
  const setups = [fetchedSetup ?? '', element.getAttribute('setup') ?? ''];
  return { script, setups, link: element.getAttribute('link'), step: element.getAttribute('step') };
}

async function fetchSql(url: string): Promise<string> {
  const response = await fetch(url).catch((error: Error) => {
    throw new Error(`${url} could not be fetched: ${error.message}`);
  });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  // Many sites answer every unknown address with their front page.
  if (response.headers.get('content-type')?.startsWith('text/html')) throw new Error(`${url} is a web page, not SQL`);
  const bytes = await response.arrayBuffer();
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${url} is not UTF-8 text`);
  }
}
