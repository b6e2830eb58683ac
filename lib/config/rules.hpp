// What makes a run valid, and the defaults that depend on its other parts. These rules look at the
// run alone, however it was made. A Field only gives a message its place.
#pragma once

#include "config/keys.hpp"
#include "dpchaos/run.hpp"

namespace dpchaos::detail {

/// Throws InputError, which names the fault by its key in a config.
void check_run(const Run& run);

/// Its two halves, for a run that is being built. The second needs the first.
void check_starts(const Field& root, const Run& run);
void check_measuring(const Field& root, const Run& run);
/// The part of them that keeps a run's description small enough to hold.
void check_sizes(const Field& root, const Run& run);

/// Remarks on a valid run that may not be the one that was meant.
void doubt_omissions(const Field& root, const Run& run);

/// A measure of crossings looks by default for those of the section on which the starts lie.
void take_section(Request& request, const Run& run);
/// Fills in which arms have momenta, apart from those of single cases.
void note_momenta(const Field& root, Run& run);
/// Fills in the defaults. Refuses an option that the method does not have.
Integrator completed(const OrbitOptions& options, const Forces& forces, const Field& section);
/// Fills in the duration and the samples, for starts that have passed their check. `duration` is
/// that of the whole run, or 0.
Request completed(Request request, double duration, const Run& run);

/// Fills in the formula and its units from the text.
Question completed(Question question, const Field& asked, const Run& run);
/// The same for one that becomes a variable. `kind` is a word such as "least".
Question named_question(const Field& field, const std::string& name, const std::string& kind,
                        const std::string& text, const Run& run);

/// The run of a config that a program has built. Throws InputError. Doubts are for a user's own
/// config; without `remarks` there are none.
Run make_run(const RunConfig& config, Remarks* remarks = nullptr);

}  // namespace dpchaos::detail
