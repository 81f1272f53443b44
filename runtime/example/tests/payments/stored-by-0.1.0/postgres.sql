SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.charges (
    number bigint NOT NULL,
    id text NOT NULL,
    tenant text NOT NULL,
    amount bigint NOT NULL,
    currency text NOT NULL,
    settled boolean DEFAULT false NOT NULL
);
CREATE SEQUENCE public.charges_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.charges_number_seq OWNED BY public.charges.number;
CREATE TABLE public.hephkit_idempotency (
    scope text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    token bytea NOT NULL,
    fingerprint bytea NOT NULL,
    lease_until timestamp with time zone,
    expires_at timestamp with time zone NOT NULL,
    status integer,
    headers bytea,
    body bytea
);
CREATE TABLE public.hephkit_idempotency_renewals (
    token bytea NOT NULL,
    scope text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    lease_until timestamp with time zone NOT NULL
);
CREATE TABLE public.hephkit_schema (
    name text NOT NULL,
    version bigint NOT NULL
);
ALTER TABLE ONLY public.charges ALTER COLUMN number SET DEFAULT nextval('public.charges_number_seq'::regclass);
INSERT INTO public.charges VALUES (1, '999f7870e600ee1f1839a2530adae91a', 'tenant-a', 1999, 'USD', false);
INSERT INTO public.hephkit_idempotency VALUES ('tenant-a', 'kept', '\x30132aa1b7d0842b0000000000000000', '\x3a474d8c62321dfb07c2448b3d9bed18886f8384b23caa210366cd7f020ebf6d', NULL, '2027-01-03 18:34:28.507787+00', 201, '\x636f6e74656e742d747970653a6170706c69636174696f6e2f6a736f6e0a6c6f636174696f6e3a2f76312f636861726765732f39393966373837306536303065653166313833396132353330616461653931610a', '\x7b226964223a223939396637383730653630306565316631383339613235333061646165393161222c227072696365223a7b22616d6f756e74223a2231393939222c2263757272656e6379223a22555344227d2c22736574746c6564223a66616c73657d');
INSERT INTO public.hephkit_schema VALUES ('idempotency', 3);
SELECT pg_catalog.setval('public.charges_number_seq', 1, true);
ALTER TABLE ONLY public.charges
    ADD CONSTRAINT charges_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.charges
    ADD CONSTRAINT charges_tenant_number_key UNIQUE (tenant, number);
ALTER TABLE ONLY public.hephkit_idempotency
    ADD CONSTRAINT hephkit_idempotency_pkey PRIMARY KEY (scope, key);
ALTER TABLE ONLY public.hephkit_idempotency_renewals
    ADD CONSTRAINT hephkit_idempotency_renewals_pkey PRIMARY KEY (token);
ALTER TABLE ONLY public.hephkit_schema
    ADD CONSTRAINT hephkit_schema_pkey PRIMARY KEY (name);
CREATE INDEX hephkit_idempotency_expiry ON public.hephkit_idempotency USING btree (expires_at);
