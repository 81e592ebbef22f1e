import chalk from 'chalk';
import { Box, Text } from 'ink';
import { render } from 'ink-testing-library';
import { expect, test } from 'vitest';
import { installCanvas } from '../../../../src/tui/core/ink/internals.ts';
import { lineToCells } from '../../../../src/tui/core/ink/to-cells.ts';

const sample = (
  <Box width={30} flexDirection="column" borderStyle="round" borderColor="#336699" backgroundColor="#202020">
    <Text bold color="red">
      one <Text underline>two</Text> 日本語 🚀 and a line that has to wrap
    </Text>
    <Box width={12} height={1} overflow="hidden">
      <Box marginLeft={-3} flexShrink={0} flexDirection="column">
        <Text inverse>cut at both of its ends</Text>
        <Text>below the edge</Text>
      </Box>
    </Box>
    <Text wrap="truncate-end" italic>
      a long line that is cut with an ellipsis
    </Text>
  </Box>
);

const cellsOf = (frame = '') => frame.split('\n').map((line) => lineToCells(line));

test("our canvas gives the same cells as Ink's own", () => {
  chalk.level = 3;
  const stock = render(sample).lastFrame();
  installCanvas();
  const ours = render(sample).lastFrame();
  expect(ours).not.toBe(stock);
  expect(cellsOf(ours)).toEqual(cellsOf(stock));
});
