#include "rules/transactional.hpp"

#include <algorithm>
#include <functional>

#include "rules/text.hpp"

namespace baleen {
namespace {

bool is_on_response(const DraftClause& clause) { return clause.buffer.directions == direction::to_client; }
bool is_on_request(const DraftClause& clause) { return clause.buffer.directions == direction::to_server; }

bool has_chosen_pattern(const DraftClause& clause) {
  return std::ranges::any_of(clause.tests, [](const BufferTest& test) {
    const auto* content = std::get_if<DraftContent>(&test);
    return content != nullptr && content->fast_pattern;
  });
}

void check_transactional(const RuleDraft& draft) {
  const auto any = [&](const auto& holds) { return std::ranges::any_of(draft.clauses, holds); };
  if (draft.rule.directions != direction::both) refuse("a rule with => cannot name one direction in flow");
  if (any([](const DraftClause& each) {
        return each.buffer.milestone != 0 && each.buffer.directions == direction::both;
      }))
    refuse("with =>, a buffer that both directions have needs to_server or to_client as its value");
  if (!any(is_on_request) || !any(is_on_response)) refuse("a rule with => needs buffers of both directions");
  if (any([](const DraftClause& each) { return is_on_request(each) && each.buffer.milestone == milestone::body; }) &&
      any([](const DraftClause& each) { return is_on_response(each) && has_chosen_pattern(each); }))
    draft.forbid("with => and the request's body, the fast_pattern cannot be in the response");
  if (any([](const DraftClause& each) { return each.buffer.field == Field::payload; }))
    throw Unsupported("raw content is not supported in a rule with =>");
}

}  // namespace

void split_transactional(RuleDraft& draft) {
  check_transactional(draft);
  auto request = std::make_shared<RuleDraft>(draft);
  std::erase_if(request->clauses, is_on_response);
  std::erase_if(draft.clauses, std::not_fn(is_on_response));
  std::swap(draft.source, draft.destination);
  draft.request_half = std::move(request);
}

}  // namespace baleen
