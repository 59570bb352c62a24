// Short forms for writing a sentence screen. docs/screening.md describes each.
{
  // Matchers.
  pattern(pattern, widen=false):: { type: 'pattern', pattern: pattern, widen: widen },
  keywords(words, whole_words=true):: { type: 'keywords', words: words, whole_words: whole_words },
  quantity(unit, min=-1e300, max=1e300):: { type: 'quantity', unit: unit, min: min, max: max },
  any_of(matchers):: { type: 'any_of', matchers: matchers },
  all_of(matchers):: { type: 'all_of', matchers: matchers },
  without(find, exclude, whole=false):: { type: 'without', find: find, exclude: exclude, whole: whole },
  preprocessed(steps, find):: { type: 'preprocessed', steps: steps, find: find },
  abbreviation(of, negate=false):: { type: 'abbreviation', of: of, negate: negate },

  // Labelling functions.
  yes_if(find):: { type: 'rule', find: find, found: 'yes' },
  no_if(find):: { type: 'rule', find: find, found: 'no' },
  no_unless(find):: { type: 'rule', find: find, found: 'abstain', otherwise: 'no' },
  yes_only_if(find):: { type: 'rule', find: find, found: 'yes', otherwise: 'no' },

  // A training config around a `sentence_screen` model.
  experiment(model, train_data_path):: {
    dataset_reader: { type: 'screening_sentences', splits: ['train'] },
    validation_dataset_reader: { type: 'screening_sentences' },
    train_data_path: train_data_path,
    model: { type: 'sentence_screen' } + model,
    trainer: { type: 'fit' },
  },
}
