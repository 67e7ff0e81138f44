/** A Web Worker that runs one rank. It first gets the module, and then the job's bytes. */
import { Program } from './program.js';

onmessage = ({ data: { module, url } }) => {
  const program = new Program(url, (news, transfer) => postMessage(news, { transfer }));
  onmessage = ({ data: { bytes, acknowledged } }) => program.onBytes(bytes, acknowledged);
  program.run(module);
};
