// The shipped model: three layers, taught by three seeds of synthesis_best. They label MSPT's
// procedures, which it learns from together with PcMSP. matie/pretrained/synthesis.md has the commands.
local teachers = ['runs/synthesis_best_%d' % seed for seed in [1, 2, 3]];
local taught = { type: 'synthesis_teachers', reader: 'standoff_jsonl', teachers: teachers };

(import 'synthesis.libsonnet') + {
  dataset_reader+: { extra+: { 'mspt/train.jsonl': taught, 'mspt/dev.jsonl': taught } },
  model+: { encoder+: { layers: 3 } },
  trainer+: { initial_weights: teachers[0], archive_weights: false },
}
