"""Query trees and pathfix."""
