"""A pure library: bytes in, trees and records out."""
