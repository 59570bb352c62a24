// The shipped model: the lower three layers of synthesis_best, which also labels MSPT's procedures
// for it to learn from beside PcMSP. With several teachers, their majority decides.
local teachers = ['runs/synthesis_best'];
local taught = { type: 'synthesis_teachers', reader: 'standoff_jsonl', teachers: teachers };

(import 'synthesis.libsonnet') + {
  dataset_reader+: { extra+: [['mspt/train.jsonl', taught], ['mspt/dev.jsonl', taught]] },
  model+: { encoder+: { layers: 3 } },
  trainer+: { num_epochs: 5, initial_weights: teachers[0], archive_weights: false },
}
