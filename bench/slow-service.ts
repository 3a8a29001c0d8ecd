import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

// Runs as a process of its own. It answers each request after the milliseconds in its argument.
const delayMs = Number(process.argv[2]);

const COMPANY = JSON.stringify({ revenue: 12_500_000, employees: 48, email: 'sales@firm.example', status: 'active' });
const COMPLETION = JSON.stringify({
  choices: [
    { message: { role: 'assistant', content: '{"score": 7, "reason": "It is hiring."}' }, finish_reason: 'stop' },
  ],
  usage: { prompt_tokens: 80, completion_tokens: 14 },
});

const server = createServer((request, response) => {
  request.resume();
  setTimeout(() => {
    response.setHeader('content-type', 'application/json');
    response.end(request.url === '/chat/completions' ? COMPLETION : COMPANY);
  }, delayMs);
});
server.listen(0, '127.0.0.1', () => process.send?.(`http://127.0.0.1:${(server.address() as AddressInfo).port}`));
process.on('disconnect', () => process.exit());
