// Keller's thesis as section 4.4 describes it: six, five and five labelling functions, no cues, and the
// SVMs deciding. The thesis prints no expressions, so these are written from its prose.
local s = import 'screen.libsonnet';
local shipped = import 'polymer_tg.jsonnet';

local plain(find) = s.preprocessed(['lowercase', 'no_punctuation'], find);
local lower(find) = s.preprocessed(['lowercase'], find);
local tidy(find) = s.preprocessed(['lowercase', 'balanced_parentheses'], find);
local bare(find) = s.preprocessed(['no_punctuation'], find);
local tg = s.pattern(@'\bt ?gs?\b');
local phrase = s.keywords(['glass transition', 'glass temperature', 'glass rubber transition']);
local mention = s.any_of([tg, phrase]);
local temperature = s.pattern(@'\d ?(?:°|k\b)');
local svm(entity) = shipped.model.entities[entity].svm;

shipped {
  train_data_path: ['polymer_tg/abstracts_train.jsonl', 'polymer_tg/polyie_all.jsonl'],
  validation_data_path: 'polymer_tg/abstracts_dev.jsonl',
  model+: {
    decide_by: 'svm',
    reference: null,
    entities: {
      glass_transition: {
        functions: {
          keyword: s.yes_if(plain(phrase)),
          tga: s.no_if(plain(s.keywords(['tga']))),
          // The thesis's third function votes yes on Tg, abstains on a hint of it, and else no.
          tg_or_hint: {
            find: plain(tg),
            found: 'yes',
            unsure: plain(s.any_of([s.keywords(['glass', 'transition']), s.all_of([temperature, s.pattern('poly')])])),
            otherwise: 'no',
          },
          tg_with_temperature: s.yes_only_if(lower(s.all_of([temperature, mention]))),
          any_mention: s.yes_only_if(lower(mention)),
          mention_without_digits: s.yes_only_if(s.preprocessed(['lowercase', 'no_digits'], mention)),
        },
        svm: svm('glass_transition'),
      },
      temperature: {
        functions: {
          keyword: s.yes_if(bare(s.keywords(['°', 'celsius', 'fahrenheit'], whole_words=false))),
          tg_with_scale: s.yes_if(bare(s.all_of([s.pattern(@'\bT ?g'), s.pattern(@'° ?[CF]| K\b')]))),
          number_with_scale: s.yes_if(bare(s.pattern(@'\d ?(?:° ?[CF]?|K\b)|\bT ?g[ =]{1,3}\d'))),
          no_number: s.no_unless(s.pattern(@'\d')),
          no_scale: s.no_unless(s.pattern(@'°|\d ?K\b')),
        },
        svm: svm('temperature'),
      },
      polymer: {
        functions: {
          keyword: s.yes_if(tidy(s.keywords(['polymer', 'copolymer', 'homopolymer', 'terpolymer']))),
          names: s.yes_if(tidy(s.keywords(['poly(', 'poly[', 'nylon', 'epoxy', 'cellulose'], whole_words=false))),
          chains: s.yes_if(tidy(s.keywords(['block', 'graft', 'backbone', 'side chain']))),
          abbreviation: s.yes_if(s.pattern(@'\bP[A-Z\d]\w*')),
          name_pattern: {
            find: s.pattern(@'[Pp]oly\S+'),
            unsure: s.pattern(@'\bP[A-Z\d]|nylon|epoxy|cellulose'),
            otherwise: 'no',
          },
        },
        svm: svm('polymer') { analyser: 'words' },
      },
    },
  },
}
