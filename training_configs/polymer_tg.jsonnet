// The shipped screen for polymer glass-transition temperatures. It has the thesis's three models,
// vectorisers and kernels; polymer_tg_paper.jsonnet also has the thesis's own labelling functions.
local s = import 'screen.libsonnet';

// Glass transition.
local phrase_regex = @'(?i:glass[ -]{0,4}(?:(?:(?:to[ -])?(?:rubber|liquid)[ -])?transitions?(?: temperatures?)?|temperatures?)|glass (?:and|or) \w+ transitions?|vitrification temperatures?)';
local symbol_regex = @'\b(?:T ?_?\{?g|T\(g\))(?:\}|\d|[\x27’]?s)?(?![A-Za-z])';
local name_regex = '(?:%s|%s)' % [phrase_regex, symbol_regex];
local no_exception = @'(?!.{0,250}\b(?:whereas|while|except|but|only|unlike)\b.{0,150}\d)';
local denied = s.pattern(
  @'(?:\b(?:[Nn]o|[Nn]either|nor|without|absence of|lack of|not (?:show|exhibit|display|reveal|find|observe|detect|have))'
  + @' (?:(?:an?|any|the|obvious|clear|apparent|distinct|discernible|detectable|observable|noticeable|evident) ){0,3}'
  + name_regex + @'(?: \(T ?g\))?|' + name_regex
  + @'(?: \(T ?g\))? (?:(?:was|were|is|are) not|could not be|cannot be) (?:observed|detected|found|seen))'
  + no_exception
);
local phrase = s.without(s.pattern(phrase_regex), denied);
local symbol = s.without(s.pattern(symbol_regex), denied);
local reported = s.any_of([phrase, symbol]);

// Temperature.
local number = @'\d++(?:[.,]\d++)?+';
// "2.1", "-30 to +90", "251 ± 1", "87, 95 and 193".
local numbers = (
  @'[-+\d](?<![\w./].)(?:(?<=\d)| ?(?=\d))\d*+(?:[.,]\d++)?+'
  + @'(?: ?(?:[-±~]|to|,? ?and|,|or) ?[-+]?' + number + '){0,7}'
);
local degree = @'(?:[°º˚◦∘⁰] ?[CF]|\^?[oᵒ] ?C|\^\\circ ?C|℃|℉|deg(?:rees?|\.)? ?(?:C(?:elsius|entigrade)?|centigrade|F(?:ahrenheit)?))(?![a-z])';
local kelvin = @'(?:°? ?K|[Kk]elvins?)(?!\w)';
// A PDF may lose the degree sign. A battery's "0.5 C" is no temperature.
local bare = @'(?<=\d\d\s)C(?![\w=-])';
local unit = '(?:%s|%s|%s)' % [degree, kelvin, bare];
local amount = number + @'(?: ?(?:-|to) ?' + number + @')?\s?' + unit;
local about = @'(?:(?:about|approximately|approx\.|around|ca\.|nearly|almost|only|over|up to|more than|as much as|at least|[~∼≈]) ?){0,2}';
local rate = s.pattern(unit + @' ?(?:/ ?|per |· ?)?(?:[Mm]in(?:ute)?|s|sec|h)(?:(?<=/min)|(?<=/s)|(?<=/h)|(?<=[ /]minute)|(?<=[ /][Mm]in)(?= ?[^\d])| ?\^?[-⁻] ?[1¹])(?![a-z])');
local shift = s.pattern(
  @'(?:\bby |\b(?:in|de)creases? of |\b(?:shift|drop|rise|reduction|depression)s? of |T ?g ?\+ ?|[a-z] ± ?)' + about + amount
  + @'|\d\s?' + unit + @' (?:higher|lower|above|below)\b(?! (?:which|room))'
);
local no_value = s.any_of([rate, shift]);
local value(unit) = s.without(s.pattern(numbers + @'\)?\s?' + unit), no_value);
local any_value = s.any_of([value(degree), value(kelvin), value(bare)]);

// Polymer.
local known = { type: 'polymer_name' };
// A short form that the paper spells out as something else: "propylene carbonate (PC)".
local redefined = s.abbreviation(s.any_of([known, s.pattern(@'(?:polymer|resin|elastomer|blend)s?$')]), negate=true);
// "poly-HEMA", "p(MMA/nBA)", "biopolyesters", "oligoimides", "6FDA-ODA", "N66".
local variant = s.pattern(
  @'[Ppb6OoN](?<!\w.)(?:(?<=[Pp])(?:oly-[A-Z\d][\w-]{0,40}|\([A-Z][\w/ -]{2,40}\))|(?<=b)iopoly(?!mer)[a-z]+'
  + @'|(?<=6)FDA-[\w-]{1,30}|(?<=[Oo])ligo(?!mer)[a-z]{4,40}|(?<=N)66?I?\b)'
);
local name = s.any_of([s.without(known, redefined, whole=true), variant]);
local defined = s.abbreviation(known);
// Units, methods and formulas that look like a polymer's code.
local not_polymer = s.pattern(
  @'[A-Zk](?<!\w.)(?:(?<=[kMGT])Pa|(?<=P)(?:CE|SC|V|L|ALS|DI|XRD|DF|OSS|C\d*BM|LD|VD|ECVD|ZT|EM|EMFC)'
  + @'|(?<=I)(?:PCE|CP|PA)|(?<=[XUS])PS|(?<=O)PV|(?<=G)PC|(?<=H)PLC|(?<=E)PR|(?<=N)M?P|NP|(?<=A)TRP'
  + @'|(?<=R)OM?P|(?<=B)3LYP)s?\b'
);
local formula = s.pattern(@'P(?:O\d|2[OS]|b|d|r\d|F6)');
// A code with a capital P, or of a series in Roman numerals: "PBDT-T", "sPEK", "P3", "IIb".
local p_code = s.pattern(
  @'[PI](?:(?<=P)(?:(?=-?[A-Z\d]|[a-z]{1,2}[A-Z])|(?<=[A-Z\d]P)(?![a-z]{2}))|(?<=\bI)(?:II?|V)[a-h]\b)'
  + @'\w*+(?:-[A-Z\d]\w*+|-(?:b|g|co)\b){0,6}',
  widen=true,
);
local code = s.without(s.without(p_code, s.any_of([not_polymer, formula])), redefined, whole=true);
// Any code that stands before the word polymer: "SIS triblock copolymer".
local before_polymer = s.all_of([s.pattern('polymer'), s.pattern(
  @'[A-Z][\w/-]{0,20}?[A-Z\d]\w{0,20}(?= (?:(?:di|tri|multi)?block |graft |random )?(?:co|homo|ter)?polymers?\b(?! solar))',
  widen=true,
)]);
local introduced = {
  type: 'introduced',
  noun: @'oly(?:mer|[a-z]{0,40}(?:ide|ester|ether|ane|ene|ate))s?',
  label: @'[IVX]{1,4}[a-h]?|[A-Z]{1,4}-?\d\w{0,8}(?:/\w{1,8})?|\d{1,2}[a-f]',
};
local label = s.any_of([introduced, before_polymer]);

s.experiment(
  {
    name: 'polymer_tg',
    entities: {
      glass_transition: {
        cue: @'lass\W{0,4}[tTrRlao]|LASS|itrification|T\s?[_(]?\{?g',
        functions: {
          phrase: s.yes_if(phrase),
          symbol: s.yes_if(symbol),
          with_temperature: s.yes_if(s.all_of([s.pattern(@'\d\s?' + unit), reported])),
          thermogravimetry: s.no_unless(s.any_of([reported, s.pattern(@'^(?!.*\bTGA?\b).')])),
          denied: s.no_if(denied),
          no_mention: s.no_unless(reported),
        },
        svm: { vectoriser: 'count', kernel: 'rbf', C: 100, gamma: 0.001 },
      },
      temperature: {
        cue: @'\d\)?\s?(?:[°º˚◦∘⁰ᵒ℃℉]|[KC](?!\w)|\^?o ?C|\^\\c|deg|[Kk]elvin)',
        functions: {
          degrees: s.yes_if(value(degree)),
          kelvin: s.yes_if(value(kelvin)),
          any_scale: s.yes_only_if(any_value),
          no_number: s.no_unless(s.pattern(@'\d')),
          no_unit: s.no_unless(s.pattern(@'\d\)?\s?' + unit)),
        },
        svm: { vectoriser: 'tfidf', kernel: 'rbf', C: 100, gamma: 0.05 },
      },
      polymer: {
        functions: {
          name: s.yes_if(name),
          abbreviation: s.yes_if(defined),
          code: s.yes_if(code),
          label: s.yes_if(label),
          no_sign: s.no_unless(s.any_of([code, defined, name, label])),
        },
        svm: { vectoriser: 'tfidf', kernel: 'poly', C: 10 },
      },
    },
    ensemble: ['glass_transition', 'temperature', 'polymer'],
    material: 'polymer',
    window: 2,
    reference: s.pattern(
      @'(?i)(?:polymer(?:s|ic)?|copolymeri[sz]\w+|monomers?|oligomers?|thermosets?|thermoplastics?'
      + @'|elastomers?|plastici[sz]\w+|\bresins?|\bcured|side[ -](?:chain|group)s?|average molecular weights?)\b'
    ),
    decide_by: 'label_model',
    metrics: [
      { type: 'screening' } + scored + rows(scored.label)
      for scored in [
        { label: 'tg_value', ensemble: ['glass_transition', 'temperature'] },
        { label: 'polymer_tg', ensemble: ['glass_transition', 'temperature', 'polymer'] },
      ]
      for rows in [function(label) {}, function(label) { name: label + '_sure', skip: 'possible_missed_label' }]
    ] + [{ type: 'screening', label: 'tg_value', name: 'highlights' }],
  },
  ['polymer_tg/polyie_all.jsonl', 'unlabelled/open_access_papers.jsonl'],
) + {
  validation_data_path: ['polymer_tg/abstracts_train.jsonl', 'polymer_tg/abstracts_dev.jsonl'],
  trainer+: { validation_metric: ['+tg_value_f1', '+polymer_tg_f1'] },
}
