#include "egress/client.h"

#include "egress/keeper.h"
#include "network/protocol.h"

int client_refuse(struct client *client, const char *denied, struct error *err, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	scoped_mem char *reason = xvformat(format, args);

	va_end(args);
	if (denied)
		*list_add(&client->arena, &client->denied) = denied;
	return fail_as(err, ERROR_REFUSED, "%s", reason);
}

const char *client_denied_host(struct client *client, struct endpoint wanted)
{
	return arena_format(&client->arena, "host:%s", allow_entry_for(&client->arena, wanted));
}

static uint32_t ipv4_of(const char *host)
{
	struct in6_addr address;

	return parse_address(host, &address) ? address_to_ipv4(&address) : 0;
}

static struct secret *secret_at(const struct gate *gate, const char *host)
{
	uint32_t index = ipv4_of(host) - FIRST_CREDENTIAL_ADDRESS;

	return index < gate->secrets.count ? &gate->secrets.items[index] : NULL;
}

/* Also once the pause is over: a restricted command may have written what is still to be read. */
static int check_pause(struct client *client, struct error *err)
{
	if (client->era % 2 == 0 && client->era == client->gate->era)
		return 0;
	return client_refuse(client, DENIED_IN_PAUSE, err, PAUSE_REASON);
}

int client_aim(struct client *client, struct endpoint asked, struct error *err)
{
	struct gate *gate = client->gate;
	struct secret *secret = asked.port == GATE_PORT ? secret_at(gate, asked.host) : NULL;
	const char *name = names_at(&gate->names, ipv4_of(asked.host));
	struct endpoint to = secret ? secret->credential->upstream.at
				    : (struct endpoint){ name ? name : asked.host, asked.port };

	if (secret != client->secret || !same(to.host, client->to.host) || to.port != client->to.port) {
		stream_close(&client->server);
		client->secret = secret;
		client->to = (struct endpoint){ arena_format(&client->arena, "%s", to.host), to.port };
	}
	if (secret || allow_permits(gate->rules, to))
		return check_pause(client, err);
	return client_refuse(client, client_denied_host(client, to), err, "%s is not on the allow-list",
			     allow_entry_for(&client->arena, to));
}

int client_check_name(struct client *client, const char *what, const char *name, struct error *err)
{
	struct endpoint named = { name, client->to.port };

	if (client->secret
		    ? secret_at(client->gate, name) == client->secret
		    : same(name, client->to.host) || (is_localhost(name) && is_localhost(client->to.host)))
		return 0;
	return client_refuse(
		client, allow_permits(client->gate->rules, named) ? NULL : client_denied_host(client, named),
		err, "the %s is %s on a connection to %s", what, name, client->to.host);
}

int client_spend(struct client *client, size_t bytes, struct error *err)
{
	uint64_t most = client->gate->network.max_sent;

	if (bytes > 0 && check_pause(client, err) < 0)
		return -1;
	if (atomic_fetch_add(&client->gate->sent, bytes) + bytes <= most || bytes == 0)
		return 0;
	return client_refuse(client, "limit:sent", err, "the limit of %s sent was reached",
			     format_size(&client->arena, most));
}

int client_record(struct client *client, const char *decision, const char *address, const char *reason,
		  struct error *err)
{
	return keeper_record(
		&(struct egress_report){
			.action = "connect",
			.decision = decision,
			.reason = reason,
			.host = client->to.host,
			.port = client->to.port,
			.address = address,
			.credential = client->secret ? client->secret->credential->name : NULL,
			.denied = client->denied,
		},
		err);
}
