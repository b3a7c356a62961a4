//! Bratec, a multi-threaded UCI chess engine.
