// Sentences that state a band gap. Copy this file to screen for another property.
local s = import 'screen.libsonnet';

local name = s.keywords([
  'band gap', 'energy gap', 'optical gap', 'gap energy', 'gap energies', 'direct gap', 'indirect gap',
  'electronic gap', 'electrochemical gap', 'fundamental gap', 'forbidden gap', 'Tauc gap', 'HOMO-LUMO gap',
]);
// Eg, E g, Egopt, E opt g, Eopt.
local symbol = s.pattern(@'E(?<!\w.) ?_?\{?(?:(?:opt|ele|ec|EC) ?g|g(?:ap|,? ?opt|ec|cv)?|opt|G)(?![A-Za-z])');
local mention = s.any_of([name, symbol]);

local electronvolts = s.pattern(@'\d[ ()]{0,3}m?e[Vv]\b');
// A negative energy is an orbital's level.
local level = s.pattern(@'-(?<![\d)].)(?<![\dV] .) ?\d[\d.]{0,8}');
local gap_sized = s.without(s.all_of([electronvolts, s.quantity('eV', min=0.001, max=15)]), level);
// "2.26 (5.31) eV", "5.59 (eV)".
local bracketed = s.without(s.pattern(@'\d[\d.]{0,8} ?[()] ?m?eV\b'), level);

s.experiment(
  {
    name: 'band_gap',
    entities: {
      band_gap: {
        cue: @'ap(?<=[gG]ap)|GAP|E\s?_?\{?(?:g|opt|G\b|(?:ele|ec|EC)\s?g)',
        functions: {
          name: s.yes_if(name),
          symbol: s.yes_if(symbol),
          with_energy: s.yes_if(s.all_of([electronvolts, mention])),
          no_mention: s.no_unless(mention),
        },
        svm: { vectoriser: 'count', kernel: 'rbf', C: 100, gamma: 0.001 },
      },
      energy: {
        cue: @'e[Vv]\b',
        functions: {
          gap_sized: s.yes_if(gap_sized),
          bracketed: s.yes_if(bracketed),
          no_value: s.no_unless(s.any_of([gap_sized, bracketed])),
          no_unit: s.no_unless(electronvolts),
        },
        svm: { vectoriser: 'tfidf', kernel: 'rbf' },
      },
    },
    ensemble: ['band_gap', 'energy'],
    decide_by: 'label_model',
  },
  ['polymer_tg/polyie_all.jsonl', 'unlabelled/open_access_papers.jsonl'],
)
