#include "control/control_loop.hpp"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/listener.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>

#include <csignal>
#include <list>

#include "control/commands.hpp"
#include "control/metrics.hpp"

namespace baleen {
namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

template <class T>
Owned<T> own(T* made, void (*release)(T*)) {
  if (made == nullptr) throw Error("cannot set up the sensor's controls");
  return {made, release};
}

}  // namespace

class ControlLoop::Events {
 public:
  Events(Controls& controls, const Inputs& inputs, int stop) : controls_{controls} {
    watch(stop, [](int, short, void* self) { event_base_loopexit(static_cast<Events*>(self)->base_.get(), nullptr); });
    watch(inputs.signals, [](int signals, short, void* self) { static_cast<Events*>(self)->take_signal(signals); });
    if (inputs.commands >= 0) {
      const auto accept = [](evconnlistener*, int socket, sockaddr*, int, void* self) {
        static_cast<Events*>(self)->greet(socket);
      };
      listener_ = own(evconnlistener_new(base_.get(), accept, this, LEV_OPT_CLOSE_ON_EXEC, 0, inputs.commands),
                      evconnlistener_free);
    }
    if (inputs.scrapes < 0) return;
    evhttp_set_allowed_methods(http_.get(), EVHTTP_REQ_GET | EVHTTP_REQ_HEAD);
    evhttp_set_max_headers_size(http_.get(), longest_message);
    evhttp_set_max_body_size(http_.get(), 0);
    evhttp_set_timeout(http_.get(), 10);
    evhttp_set_cb(
        http_.get(), "/metrics",
        [](evhttp_request* request, void* self) { static_cast<Events*>(self)->scrape(request); }, this);
    checked(evhttp_accept_socket(http_.get(), dup(inputs.scrapes)), "serve metrics");
  }

  void run() { event_base_dispatch(base_.get()); }

 private:
  static constexpr size_t longest_message = 64 * kib;

  struct Client {
    Events& events;
    Owned<bufferevent> stream;
    CommandSession session;
    bool is_leaving = false;
  };

  void watch(int descriptor, event_callback_fn callback) {
    watched_.push_back(own(event_new(base_.get(), descriptor, EV_READ | EV_PERSIST, callback, this), event_free));
    event_add(watched_.back().get(), nullptr);
  }

  void ask_unheard(void (Controls::*request)()) {
    try {
      (controls_.*request)();
    } catch (const std::exception&) {
      return;  // nobody waits for the answer
    }
  }

  void take_signal(int signals) {
    signalfd_siginfo signal{};
    if (read(signals, &signal, sizeof signal) != sizeof signal) return;
    if (signal.ssi_signo == SIGUSR2) return ask_unheard(&Controls::reload_rules);
    ask_unheard(signal.ssi_signo == SIGHUP ? &Controls::reopen_logs : &Controls::shut_down);
  }

  void scrape(evhttp_request* request) const {
    const std::string text = metrics_text(controls_.stats());
    evhttp_add_header(evhttp_request_get_output_headers(request), "Content-Type", "text/plain; version=0.0.4");
    evbuffer_add(evhttp_request_get_output_buffer(request), text.data(), text.size());
    evhttp_send_reply(request, HTTP_OK, "OK", nullptr);
  }

  void greet(int socket) {
    bufferevent* stream = bufferevent_socket_new(base_.get(), socket, BEV_OPT_CLOSE_ON_FREE);
    clients_.push_back({*this, own(stream, bufferevent_free), CommandSession{controls_}});
    const auto go_on = [](bufferevent*, void* client) {
      static_cast<Client*>(client)->events.serve(*static_cast<Client*>(client));
    };
    const auto hang_up = [](bufferevent* ended, short what, void* any) {
      Client& client = *static_cast<Client*>(any);
      client.is_leaving = true;
      if ((what & BEV_EVENT_EOF) == 0 || evbuffer_get_length(bufferevent_get_output(ended)) == 0)
        client.events.dismiss(client);
    };
    bufferevent_setcb(stream, go_on, go_on, hang_up, &clients_.back());
    bufferevent_setwatermark(stream, EV_READ, 0, longest_message);
    bufferevent_enable(stream, EV_READ);
  }

  // A message is answered only once the last reply has left, so a client that does not read costs no memory.
  void serve(Client& client) {
    evbuffer* input = bufferevent_get_input(client.stream.get());
    if (evbuffer_get_length(bufferevent_get_output(client.stream.get())) != 0) return;
    if (std::exchange(owes_reload_, false)) ask_unheard(&Controls::reload_rules);
    const std::string_view text{reinterpret_cast<const char*>(evbuffer_pullup(input, -1)), evbuffer_get_length(input)};
    const size_t start = std::min(text.find_first_not_of(" \t\r\n"), text.size());
    const size_t end = std::min(text.find('\n', start), text.size());
    const std::string_view message = text.substr(start, end - start);
    if (end == text.size() && !CommandSession::is_whole(message)) {
      if (text.size() >= longest_message) return turn_away(client);
      if (client.is_leaving) dismiss(client);
      return;
    }
    const CommandSession::Reply reply = client.session.answer(message);
    evbuffer_drain(input, reply.ends_session ? text.size() : end);
    client.is_leaving = client.is_leaving || reply.ends_session;
    owes_reload_ = reply.reloads_afterwards;
    bufferevent_write(client.stream.get(), reply.line.data(), reply.line.size());
  }

  // The client is dismissed once the reply has left.
  static void turn_away(Client& client) {
    constexpr std::string_view reply = "{\"message\":\"a message has at most 64 KiB\",\"return\":\"NOK\"}\n";
    client.is_leaving = true;
    bufferevent_disable(client.stream.get(), EV_READ);
    evbuffer* input = bufferevent_get_input(client.stream.get());
    evbuffer_drain(input, evbuffer_get_length(input));
    bufferevent_write(client.stream.get(), reply.data(), reply.size());
  }

  void dismiss(const Client& client) {
    clients_.remove_if([&](const Client& each) { return &each == &client; });
    if (std::exchange(owes_reload_, false)) ask_unheard(&Controls::reload_rules);
  }

  Controls& controls_;
  Owned<event_base> base_ = own(event_base_new(), event_base_free);
  Owned<evhttp> http_ = own(evhttp_new(base_.get()), evhttp_free);
  Owned<evconnlistener> listener_{nullptr, evconnlistener_free};
  std::vector<Owned<event>> watched_;
  std::list<Client> clients_;
  bool owes_reload_ = false;
};

ControlLoop::ControlLoop(Controls& controls, const Inputs& inputs)
    : stop_{checked(eventfd(0, EFD_CLOEXEC), "set up the sensor's controls")},
      events_{std::make_unique<Events>(controls, inputs, *stop_)},
      thread_{&Events::run, events_.get()} {}

ControlLoop::~ControlLoop() { eventfd_write(*stop_, 1); }

}  // namespace baleen
