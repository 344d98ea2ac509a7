// Retakes docs/screenshot.png from what is in pkg/.
import { join } from 'node:path';
import { launchChromium } from './chromium.js';
import { serve } from './server.js';
import { root } from './shell.js';

const server = await serve();
const browser = await launchChromium();
try {
  const page = await browser.newPage({
    viewport: { width: 1440, height: 900 },
    deviceScaleFactor: 1.5,
    reducedMotion: 'reduce',
  });
  await page.goto(server.url);
  const card = page.locator('[data-table="shop_stats"]');
  await card.getByRole('checkbox', { name: 'all_1_1_1' }).click();
  await card.getByRole('checkbox', { name: 'all_2_2_1' }).click();
  await page.getByText('so their states combine').waitFor();
  await page.locator('.cm-editor').waitFor();
  // Verdicts and watched queries come after the scene.
  await page.waitForTimeout(3000);
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(root, 'docs/screenshot.png') });
} finally {
  await browser.close();
  server.close();
}
