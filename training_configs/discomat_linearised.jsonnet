// The TaPas-adapted baseline, on V-DiSCoMaT's tables: a transformer reads the table as one text.
local paper = (import 'discomat.libsonnet').paper(2, encoder_lr=2e-5);

(import 'discomat_vanilla.jsonnet') {
  model+: {
    type: 'discomat_linearised',
    encoder: paper.model.encoder { max_caption_length: 100 },
    design: paper.model.design,
  },
  data_loader: paper.data_loader,
  trainer: paper.trainer,
}
