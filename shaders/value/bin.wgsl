// `bin_of(words, index)` is a sample's bin, by the rule that src/primitives/binning.cpp chooses. A
// sample below the bins gives BELOW; one above them, or NaN, gives `params.bins` or more.

#choose "value/bin"

const BELOW = 0xffffffffu;
