// The shipped model: two narrowed layers of MiniLM. It learns from PcMSP, and from what the three
// teachers make of seven times as many sentences. Train those first.
local shared = import 'synthesis.libsonnet';
local taught(reader, keep_class=false) = {
  type: 'synthesis_teachers',
  reader: reader,
  teachers: ['runs/synthesis_roberta', 'runs/synthesis_bert', 'runs/synthesis_minilm'],
  keep_class: keep_class,
  cache: 'runs/lessons',
};
local variants(seed) = taught({
  type: 'synthesis_variants',
  reader: 'webanno_tsv',
  mentions: [['mspt/train.jsonl', 'mspt_as_pcmsp']],
  count: 4500,
  seed: seed,
});
local doing = taught({ type: 'synthesis_background', doing: true });

shared.small {
  dataset_reader+: {
    extra: [
      ['pcmsp/original/train', taught('webanno_tsv', keep_class=true)],
      ['pcmsp/original/train', variants(seed=0)],
      ['pcmsp/original/train', variants(seed=1)],
      ['mspt/train.jsonl', taught('standoff_jsonl')],
      ['mspt/dev.jsonl', taught('standoff_jsonl')],
      ['sofc_exp/train.jsonl', doing],
      ['sofc_exp/dev.jsonl', doing],
      ['unlabelled/open_access_papers.jsonl', doing],
      shared.background(1200),
    ],
  },
  model+: {
    encoder+: { layers: 2, feed_forward: 512, dropout: 0, word_dropout: 0.03 },
    skip_negatives: 0.5,
  },
  data_loader+: { batch_sampler+: { batch_size: 24, padding_noise: 0.05 } },
  trainer+: {
    num_epochs: 5,
    optimizer+: shared.rates(2e-3, 4e-4),
    initial_weights: 'runs/synthesis_minilm',
    archive_weights: false,
  },
}
