// Serves the playground on PORT, or on 8080, or on any free port if that is taken.
import { serve } from './server.js';

const { url } = await (process.env.PORT
  ? serve({ port: Number(process.env.PORT) })
  : serve({ port: 8080 }).catch(() => serve()));
console.log(`Mergescope is running at ${url}`);
