// Without the caption node.
(import 'discomat_ablation.jsonnet') {
  model+: { design+: { use_caption: false } },
}
