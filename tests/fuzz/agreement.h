#pragma once

#include <string>

namespace pmmlc::fuzz {

/// Requires the same bits from every way of running a document that loads.
void require_engines_agree(const std::string& pmml);

/// Requires the same bits from two documents that load.
void require_same_scores(const std::string& pmml, const std::string& other);

/// What pmmlc writes must pass its own validation.
void require_valid(const std::string& pmml);

}  // namespace pmmlc::fuzz
