import { ProgramaError } from '../../../../protocol/errors.ts';
import { spotIds } from '../../../core/results/ids.ts';
import { findTerminal, type Handlers } from '../../../core/socket/context.ts';
import type { Terminal } from '../../../core/terminals/terminal.ts';
import type { Agents } from '../agents.ts';
import { Classifier } from './classify.ts';
import type { Manifest, Manifests } from './manifests.ts';
import { type Sample, sampleOf } from './sample.ts';

interface Choice {
  manifest?: Manifest;
  via: 'explicit' | 'screen_pattern' | 'process' | null;
}

async function choose(manifests: Manifests, terminal: Terminal, sample: Sample, agent?: string): Promise<Choice> {
  if (agent !== undefined) {
    const manifest = manifests.get(agent);
    if (manifest) return { manifest, via: 'explicit' };
    const known = manifests.all().map((each) => each.agent);
    const rejection = manifests.rejected().find((each) => each.agent === agent);
    const hint = rejection ? `${rejection.path}: ${rejection.reason}` : `There are ${known.join(', ')}`;
    throw new ProgramaError('not_found', `no manifest for ${agent}. ${hint}`, { agent });
  }
  const { detected } = terminal.surface.agent;
  const running = detected && manifests.get(detected.agent);
  for (const manifest of running ? [running] : manifests.all()) {
    if (await new Classifier(manifests, manifest).recognizes(sample)) return { manifest, via: 'screen_pattern' };
  }
  return running ? { manifest: running, via: 'process' } : { via: null };
}

export const detectionHandlers = ({ manifests }: Agents) =>
  ({
    'agent.detection.list': (_, { bundled }) => {
      manifests.reload();
      return {
        manifests: (bundled ? manifests.bundled : manifests.all()).map(
          ({ agent, display_name, path, recognize, input_box, hold_patterns, interrupt_patterns, states }) => ({
            agent,
            display_name,
            source: path ? ('override' as const) : ('bundled' as const),
            shadows_bundled: !!path && manifests.bundled.some((other) => other.agent === agent),
            ...recognize,
            ...{ input_box, hold_patterns, interrupt_patterns },
            states,
          }),
        ),
        rejected: manifests.rejected(),
      };
    },

    'agent.detection.classify': async (context, { agent, ...target }) => {
      const { find } = context;
      const { terminal } = findTerminal(context, target);
      const spot = find.surface(target);
      const sample = sampleOf(terminal.vt, terminal.surface.programTitle);
      manifests.reload();
      const { manifest, via } = await choose(manifests, terminal, sample, agent);
      const { verdict, box } = manifest ? await new Classifier(manifests, manifest).read(sample) : {};
      return {
        ...spotIds(spot),
        requested_agent: agent ?? null,
        recognized_via: via,
        agent: manifest?.agent ?? null,
        display_name: manifest?.display_name ?? null,
        bucket: verdict?.state.bucket ?? null,
        confidence: verdict?.state.confidence ?? null,
        matched_pattern: verdict?.pattern ?? null,
        input_box: box?.text ?? null,
      };
    },
  }) satisfies Handlers;
