import { chromium } from 'playwright-core';
import { findChromium } from './toolchain.js';

/**
 * Playwright turns off the browser's background networking by itself.
 * @returns {Promise<import('playwright-core').Browser>}
 */
export function launchChromium() {
  return chromium.launch({ executablePath: findChromium() });
}
