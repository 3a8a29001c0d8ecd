import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { packageRoot } from './core/package-root';
import { applyFunnel } from './funnels/apply-funnel';
import { saveConnection } from './outbound/connections';
import { funnelOn } from './test/funnel-api';
import { startTestServer, type TestServer } from './test/server';
import { mockService, type MockService } from './test/services/mock-service';

const docs = readdirSync(join(packageRoot, 'docs')).filter((name) => name.endsWith('.md'));
const pages = ['README.md', 'README.ru.md', ...docs.map((name) => `docs/${name}`)];
const textOf = (page: string) => readFileSync(join(packageRoot, page), 'utf8');
const blocksOf = (page: string, language: string) =>
  [...textOf(page).matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'gm'))].map(([, block]) => block);

let server: TestServer;
let service: MockService;
beforeAll(async () => {
  server = await startTestServer();
  const hits = [1, 2].map((n) => ({ name: `Company ${n}`, inn: `770100000${n}`, revenue: n * 1e6, region: 'Omsk' }));
  service = await mockService(() => ({ json: { hits } }));
  await saveConnection(server.services, { name: 'register', baseUrl: service.url, pricePerCall: 1 });
});
afterAll(() => Promise.all([server.close(), service.close()]));

async function searchFunnel() {
  const config = { connection: 'register', url: '/?q={{query}}', items: 'hits', cacheDays: 0 };
  const funnel = await funnelOn(server, [
    { name: 'search', kind: 'input' },
    { name: 'found', kind: 'http', sources: ['search'], config },
  ]);
  await funnel.add('search', [{ query: 'software', region: 'Omsk' }]);
  return funnel;
}

/** What the examples' variables stand for. */
async function fixture() {
  const [funnel, paused] = [await searchFunnel(), await searchFunnel()];
  await funnel.run();
  const { run } = await paused.ask(`mutation { runFunnel(id: ${paused.id}, budget: { calls: 0 }) { run { id } } }`);
  await paused.finished(run);
  const variables = {
    funnelId: funnel.id,
    inputId: funnel.ids.search,
    processorId: funnel.ids.found,
    packetId: (await funnel.packets('found'))[0].id,
    runId: run.id,
    definition: { name: 'From the docs', processors: [{ name: 'rows', kind: 'input' }] },
    confirmation: undefined,
  };
  return { funnel, variables };
}

test.each(pages.filter((page) => blocksOf(page, 'graphql').length > 0))(
  'the GraphQL examples of %s work',
  async (page) => {
    const { funnel, variables } = await fixture();
    for (const example of blocksOf(page, 'graphql')) {
      let data;
      if (example.startsWith('subscription')) {
        const subscription = server.subscribe(example, variables);
        const event = subscription.next();
        // Changes are sent from now on, so something must change.
        while (!(data = await Promise.race([event, undefined]))) {
          await funnel.add('search', [{ query: 'retail' }]);
          await funnel.run();
        }
        await subscription.stop();
      } else data = await server.query(example, variables);

      for (const answer of Object.values<any>(data)) {
        expect({ example, answer }).toMatchObject({ answer: expect.anything() });
        expect({ example, userErrors: answer.userErrors ?? [] }).toEqual({ example, userErrors: [] });
        if (answer.run && answer.run.id) await funnel.finished(answer.run);
      }
      variables.confirmation = /"confirmation":"(.+?)"/.exec(JSON.stringify(data))?.[1] ?? variables.confirmation;
    }
  },
);

test('every funnel file in the docs is accepted', async () => {
  const files = pages.flatMap((page) => blocksOf(page, 'yaml')).filter((block) => block.includes('processors:'));
  expect(files.length).toBeGreaterThan(3);
  for (const file of files) expect(file).toContain((await applyFunnel(server.db, file)).name);
});

test('every link between the pages leads somewhere', () => {
  const anchorsOf = (page: string) =>
    [...textOf(page).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\p{L}\d -]/gu, '')
        .replaceAll(' ', '-'),
    );
  const broken = pages.flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      const works = existsSync(join(packageRoot, target)) && (!anchor || anchorsOf(target).includes(anchor));
      return works ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
