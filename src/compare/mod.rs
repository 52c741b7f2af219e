//! Comparing expected and actual pixels.
