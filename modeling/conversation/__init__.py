"""Role- and topic-aware LSTM conversation models (Luan, Ji and Ostendorf 2016)."""
