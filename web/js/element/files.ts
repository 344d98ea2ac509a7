// Handing files to the user.

/** Sharp on a slide. Browsers refuse a canvas with much longer sides or more pixels. */
const SCALE = 2;
const LONGEST_SIDE = 8000;

export function download(name: string, content: BlobPart): void {
  const link = Object.assign(document.createElement('a'), { download: name });
  link.href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The whole stage as a PNG, with its cards that are scrolled out of view and without its controls. */
export async function picture(container: HTMLElement, css: string): Promise<Blob> {
  const stage = container.querySelector('.stage');
  const cards = [...container.querySelectorAll<HTMLElement>('.card')];
  if (!stage || cards.length === 0) throw new Error('There are no tables on the stage.');
  stage.classList.add('posing');
  // The stage arranges its cards again once it has seen them shrink.
  for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
  const corners = cards.map((card) => {
    const [left = 0, top = 0] = card.style.translate.split(' ').map(parseFloat);
    return { left, top, right: left + card.offsetWidth, bottom: top + card.offsetHeight };
  });
  const width = Math.ceil(Math.max(...corners.map((it) => it.right)) + Math.min(...corners.map((it) => it.left)));
  const height = Math.ceil(Math.max(...corners.map((it) => it.bottom)) + Math.min(...corners.map((it) => it.top)));
  const copy = container.cloneNode() as HTMLElement;
  copy.append(stage.cloneNode(true));
  stage.classList.remove('posing');

  const style = `${css.replaceAll(':host{', 'svg{')}
    .container { width: ${container.clientWidth}px; color-scheme: ${getComputedStyle(container).colorScheme} }
    .stage { width: ${width}px; height: ${height}px; background: var(--backdrop) }
    .stage > :not(.viewport) { display: none }
    .viewport, .extent { overflow: visible !important }
    .canvas { scale: 1 !important }
    * { animation: none !important; transition: none !important; mask: none !important }`;
  copy.append(Object.assign(document.createElement('style'), { textContent: style }));
  // XML has no way to write most control characters, which a string in a table may hold.
  const markup = new XMLSerializer().serializeToString(copy).replace(/[^\P{Cc}\t\n\r]|[\uFFFE\uFFFF]/gu, '\uFFFD');
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">` +
      `<foreignObject width="100%" height="100%">${markup}</foreignObject></svg>`,
  )}`;
  await image.decode();

  const scale = Math.min(SCALE, LONGEST_SIDE / Math.max(width, height));
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
