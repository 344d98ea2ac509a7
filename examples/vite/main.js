import 'mergescope';
import { openDatabase } from 'mergescope/engine';

const figure = document.querySelector('merge-scope');
const [rows, product] = document.querySelectorAll('output');

figure.addEventListener('mergescope-step', async () => {
  rows.value = await figure.query('SELECT count() FROM hits').catch(() => 'no');
});

openDatabase().then(async (database) => (product.value = await database.query('SELECT 6 * 7')));
