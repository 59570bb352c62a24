// The typed-marker classifier on gold entities (table 8).
local paper = import 'pcmsp.libsonnet';

paper.config('synthesis_typed_markers', paper.matbert, '+pair_f1', 10) + {
  dataset_reader+: { given_entities: true },
}
